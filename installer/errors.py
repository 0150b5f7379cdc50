"""What the installer reports to the user."""


class InstallError(Exception):
    """One line that names the cause. Nothing has been changed, unless it says so."""
