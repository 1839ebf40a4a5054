"""From a typed message to an intent, a leave type and days."""
