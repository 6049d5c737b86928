from .errors import CheckError as CheckError
from .errors import InputError as InputError
from .errors import LogicfitError as LogicfitError
from .readers.inputs import Inputs as Inputs
from .readers.inputs import read_data as read_data
from .readers.inputs import read_inputs as read_inputs
from .readers.inputs import read_network as read_network
from .values.dataset import Dataset as Dataset
from .values.dataset import Setup as Setup
from .values.model import Gate as Gate
from .values.model import Input as Input
from .values.model import Model as Model
from .values.network import Edge as Edge
from .values.network import Network as Network

__version__: str
