"""The public data sets that the built-in playbooks describe."""

from dataclasses import dataclass
from pathlib import Path

from .errors import CarreError, quote, suggest

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Dataset:
    """A public file, pinned to one commit and one checksum."""

    path: str
    sha256: str
    credit: str

    def download(self, folder: Path, *, mirror: str = GITHUB) -> Path:
        """Give the file's path in `folder`, downloading it unless a good copy is there.

        Raises:
            CarreError: If the download fails or has the wrong checksum. Nothing is kept then.
        """
        import pooch

        url = f"{mirror.rstrip('/')}/{self.path}"
        try:
            return Path(pooch.retrieve(url, self.sha256, Path(self.path).name, folder))
        except (OSError, ValueError) as error:
            raise CarreError(f"Could not download {url}: {error}") from error


DATASETS = {
    "telco": Dataset(
        "IBM/telco-customer-churn-on-icp4d/d5371f5d83a446ad5673cbcca3b814b926491f8a"
        "/data/Telco-Customer-Churn.csv",
        "16320c9c1ec72448db59aa0a26a0b95401046bef5d02fd3aeb906448e3055e91",
        "IBM's Telco Customer Churn sample, 7,043 customers",
    ),
    "attrition": Dataset(
        "IBM/employee-attrition-aif360/13287d5f717dc978eda249aef4665e04c7cec8b0"
        "/data/emp_attrition.csv",
        "a5c31e38bd7fafc9bc333884eb181b06b41b8e5e488e8f7ccb27199fb3be7659",
        "IBM's HR Employee Attrition sample (ODbL), 1,470 employees",
    ),
}


def dataset(name: str) -> Dataset:
    """Give the public data set of this name."""
    if name not in DATASETS:
        raise CarreError(f"Unknown data set {quote(name)}. {suggest(name, DATASETS)}")
    return DATASETS[name]
