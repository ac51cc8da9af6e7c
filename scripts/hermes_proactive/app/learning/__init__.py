"""Learning the owner's world, with their consent. No model."""
