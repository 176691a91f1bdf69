"""The methods that give each sentence a probability and a gain for starting a segment there."""
