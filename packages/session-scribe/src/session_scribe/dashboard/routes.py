from hermes_common.dashboard.route import Route

from ..settings import Settings

ROUTES: tuple[Route[Settings], ...] = ()
