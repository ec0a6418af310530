/* Where the engine declares ImageView; the stand-in has it in sprites.hpp. */
