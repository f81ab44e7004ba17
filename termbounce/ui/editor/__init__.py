"""The scene editor's screen and dialogs, and the controller through which the app uses them."""
