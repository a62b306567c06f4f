"""The statistics of a segmentation. Arrays in, arrays out: a row is a person, and NaN is a blank."""
