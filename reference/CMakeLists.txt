sabre_layer(reference .)
