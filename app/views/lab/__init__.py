from whysquared.views.explorer import VIEW

__all__ = ["VIEW"]
