pick units 60 304
pick gibibytes 16 192
# Longer than the header's name and shorter than the starter's, so that neither is right by luck.
pick words 10 28
sed -i "s/name\[64\]/name[$((8 * words))]/" native/device.h

cargo_build
STAND_IN_UNITS=$units STAND_IN_GIB=$gibibytes run ./program
expect_line "Stand-in GPU: $units compute units, $gibibytes GiB"
