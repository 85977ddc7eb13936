"""An organisation's own template: its standard, and the copy of ccsetup that it is built on."""
