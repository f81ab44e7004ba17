"""The demo scenes, installed as `termbounce.demo_scenes`."""
