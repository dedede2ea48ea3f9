"""The items of the network scene. They hold geometry and pens, and handle no events."""
