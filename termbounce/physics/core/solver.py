"""Sequential impulses: each contact in turn is given what it lacks, until none lacks anything."""

from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.bodies import Contact
from termbounce.physics.core.chains import Chain
from termbounce.physics.core.vectors import Vec, add_scaled, clamp, cross, dot, left, scale, sub

LEAST_SWEEPS: Final = 10
SWEEP_BUDGET: Final = 6000  # more visits to a constraint, which makes a small island exact


def prepare(contact: Contact) -> None:
    """Work out the masses that its impulses feel, and start them from nothing."""
    first, second = contact.first, contact.second
    mobility = first.inverse_mass + second.inverse_mass
    turning = first.inverse_moment + second.inverse_moment
    rims = first.inverse_moment * first.radius * first.radius
    rims += second.inverse_moment * second.radius * second.radius
    contact.normal_mass, contact.tangent_mass = 1.0 / mobility, 1.0 / (mobility + rims)
    contact.rolling_mass = 1.0 / turning if turning > 0.0 else 0.0
    contact.target, contact.rolling_arm = 0.0, 0.0
    contact.push, contact.rub, contact.brake = 0.0, 0.0, 0.0


def relative_velocity(contact: Contact) -> Vec:
    return sub(sub(contact.first.velocity, contact.second.velocity), contact.surface_velocity)


def slip_speed(contact: Contact) -> float:
    """Of the first's rim over the second's, to the left of the normal."""
    rims = contact.first.spin * contact.first.radius + contact.second.spin * contact.second.radius
    return cross(contact.normal, relative_velocity(contact)) - rims


def exert(contact: Contact, push: float, rub: float, brake: float) -> None:
    """Add impulses along the normal and across it, and one against rolling."""
    first, second, normal = contact.first, contact.second, contact.normal
    impulse = add_scaled(scale(normal, push), left(normal), rub)
    first.velocity = add_scaled(first.velocity, impulse, first.inverse_mass)
    second.velocity = add_scaled(second.velocity, impulse, -second.inverse_mass)
    first.spin += (brake - rub * first.radius) * first.inverse_moment
    second.spin -= (brake + rub * second.radius) * second.inverse_moment
    contact.push += push
    contact.rub += rub
    contact.brake += brake


def surface_work(contact: Contact) -> float:
    """What a moving surface has put in by the impulses so far."""
    normal, velocity = contact.normal, contact.surface_velocity
    work = contact.push * dot(normal, velocity) + contact.rub * cross(normal, velocity)
    return work + contact.brake * contact.surface_spin


def needed_push(contact: Contact) -> float:
    lack = contact.target - dot(relative_velocity(contact), contact.normal)
    return max(lack * contact.normal_mass, -contact.push)


def needed_rub(contact: Contact, push: float) -> float:
    """Coulomb's law: what stops the slip, up to a share of the whole push."""
    wanted = contact.rub - slip_speed(contact) * contact.tangent_mass
    return clamp(wanted, contact.friction * push) - contact.rub


def _needed_brake(contact: Contact, push: float, rub: float) -> float:
    first, second = contact.first, contact.second
    rolling = first.spin - second.spin - contact.surface_spin
    rolling -= rub * (first.radius * first.inverse_moment - second.radius * second.inverse_moment)
    wanted = contact.brake - rolling * contact.rolling_mass
    return clamp(wanted, contact.rolling_arm * push) - contact.brake


def sweeps_for(constraints: i64) -> i64:
    return LEAST_SWEEPS + SWEEP_BUDGET // max(constraints, 1)


def solve(
    contacts: list[Contact], chain: Chain | None, is_rough: bool, sweeps: i64, precision: float
) -> None:
    """Sweep until no speed changes by more than the precision. The last contacts hold best."""
    for _ in range(sweeps):
        is_settled = chain is None or chain.relax() <= precision
        for contact in contacts:
            push, rub, brake = needed_push(contact), 0.0, 0.0
            if push == 0.0 and contact.push == 0.0:
                continue
            if is_rough:
                rub = needed_rub(contact, contact.push + push)
                if contact.rolling_arm > 0.0 or contact.brake != 0.0:
                    brake = _needed_brake(contact, contact.push + push, rub)
            exert(contact, push, rub, brake)
            if abs(push) + abs(rub) > precision * contact.normal_mass:
                is_settled = False
        if is_settled:
            return
