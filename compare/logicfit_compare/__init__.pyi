from .benchmark.results import Benchmark as Benchmark
from .benchmark.running import bench as bench
from .generation.instances import Instance as Instance
from .generation.instances import generate as generate
from .generation.recovering import Recovery as Recovery
from .generation.recovering import recovery as recovery
