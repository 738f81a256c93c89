sabre_layer(runtime .)
