"""What each Web API method does. Its keyword parameters are the arguments that it supports."""
