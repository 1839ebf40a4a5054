"""HR's and the admins' work, without a terminal."""
