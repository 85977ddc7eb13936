"""The hooks as a plugin, and the managed settings that switch it on."""
