from tests.limits.cap import assert_limit

__all__ = ["assert_limit"]
