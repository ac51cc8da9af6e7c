"""What each verb of a reply does. `dispatch` lists the handlers, which stand a file to a topic."""
