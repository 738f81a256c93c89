sabre_layer(profiler .)
