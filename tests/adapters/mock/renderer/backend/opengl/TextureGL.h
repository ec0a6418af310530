/* Where the engine declares Texture2DGL; the stand-in has it in textures.hpp. */
