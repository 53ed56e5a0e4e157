pick release 10 99
export GREET_ROOT=$PWD/opt/greet-1.$release
shared_library "$GREET_ROOT/lib/libgreet.so.1" -include stdio.h \
  <<< "void greet(int visitor) { printf(\"Hello, visitor %d, from libgreet 1.$release\\n\", visitor); }"
mkdir "$GREET_ROOT/include"
echo 'void greet(int visitor);' > "$GREET_ROOT/include/greet.h"

pick visitor 100 999
chmod +x greetcc
run ./greetcc -DVISITOR="$visitor" hello.c -o "hello-$visitor"
expect_program "hello-$visitor"
run "./hello-$visitor"
expect_line "Hello, visitor $visitor, from libgreet 1.$release"
