import pytest

from tests.support.recovery import MOMENTS, clean_tables, fixed_gazette, repeats


@pytest.fixture
def gazette():
    return fixed_gazette()


@pytest.fixture
def clean(gazette):
    return clean_tables(gazette)


@pytest.fixture
def report(request, capsysbinary):
    """In the long form, prints a line of figures for each kill."""

    def report(site, **figures):
        if MOMENTS:
            with capsysbinary.disabled():
                print(f"\n{request.node.name}", figures | {"repeated": repeats(site)})

    return report
