from tests.modeling.conftest import site, tiny_encoder

__all__ = ["site", "tiny_encoder"]
