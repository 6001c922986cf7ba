"""Says what is wrong with JSON that a user gave."""

from pydantic import ValidationError


def problems(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, each['loc'])) or 'body'}: {each['msg']}" for each in error.errors()[:5])
