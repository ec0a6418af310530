/* Where the engine declares Scale9Sprite; the stand-in has it in sprites.hpp. */
