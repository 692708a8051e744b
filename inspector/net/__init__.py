"""Everything that touches the network: requests, the capture process, the proxy and `serve`."""
