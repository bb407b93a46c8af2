"""How a new statement bears on an older one."""
