"""The Table tab: the selected node's properties, CPD and evidence."""
