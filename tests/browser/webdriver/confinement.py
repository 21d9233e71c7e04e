import os


def environment_in(folder):
    """All that a browser gets: a home of its own, and neither the developer's proxy nor their desktop's services."""
    buses = dict.fromkeys(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"], "disabled:")
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "NO_AT_BRIDGE": "1", **buses}
