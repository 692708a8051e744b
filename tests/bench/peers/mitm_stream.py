"""Puts mitmproxy in streaming mode."""


def responseheaders(flow):
    flow.response.stream = True
