"""Every action, in one module for each menu. Each takes the objects that its actions use."""
