"""An encoder with a head over spans, which may nest, cross, or share both offsets."""
