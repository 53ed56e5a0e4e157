lib=$CUDA_HOME/lib64
cc app.c -o app -L"$lib" -L"$lib/stubs" -lnvrtc -lcuda
