/* Where the engine declares Button; the stand-in has it in sprites.hpp. */
