"""How each family of models marks its reasoning, boxes, tool calls and the end of a reply."""
