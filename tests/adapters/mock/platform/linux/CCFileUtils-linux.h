/* Where cocos2d-x declares FileUtilsLinux; the stand-in has it in stock.hpp. */
