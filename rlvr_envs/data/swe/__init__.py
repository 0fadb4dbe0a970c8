"""Turn a real Python project into BugFix problems."""
