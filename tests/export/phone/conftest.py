from tests.support.served_home import served

__all__ = ["served"]
