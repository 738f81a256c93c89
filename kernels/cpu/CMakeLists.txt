sabre_layer(cpu .)
