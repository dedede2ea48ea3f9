"""Driver functions for Focus and for requests to scroll."""

from PySide6.QtWidgets import QToolButton


def get_focus_button(user):
    """Return the toolbar's Focus button."""
    button = user.window.toolbar.widgetForAction(user.actions["Focus"])
    assert isinstance(button, QToolButton)
    return button


def click_focus_button(user):
    """Click the toolbar's Focus button, and wait until idle."""
    button = get_focus_button(user)
    user.click(button.rect().center(), button)
    user.wait_until_idle()


def get_displayed_names(user):
    """Return the set of the names of the nodes that are drawn."""
    return set(user.displayed_state.network.get_names(user.displayed_node_ids))


def record_scroll_requests(user):
    """Return a list to which each request to scroll appends the set of its node names."""
    requests = []
    user.session.scroll_requested.connect(
        lambda node_ids: requests.append(set(user.ground_network.get_names(node_ids)))
    )
    return requests


def get_displayed_path_arcs(user):
    """Return the arcs of the path that should be highlighted, whether or not they are drawn."""
    path = user.session.displayed_path
    return path.arcs if path else ()
