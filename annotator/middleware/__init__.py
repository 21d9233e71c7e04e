"""What every request passes through. `forelabel.settings.MIDDLEWARE` has the order."""
