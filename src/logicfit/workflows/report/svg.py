"""Where the package's list of public names still finds `Figure`."""

from logicfit.drawing.figure import Figure as Figure
