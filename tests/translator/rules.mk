translator_LIBS := -lOpenCL -lm
