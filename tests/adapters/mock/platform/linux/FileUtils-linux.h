/* Where axmol declares FileUtilsLinux; the stand-in has it in stock.hpp. */
