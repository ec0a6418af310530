/* Where the engine declares OpenGL; the stand-in has it in textures.hpp. */
