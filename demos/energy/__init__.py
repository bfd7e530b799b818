"""Course topics: Energy and chance."""
