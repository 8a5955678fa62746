// The syntax that OBJ and MTL files share.
#pragma once

#include "scene/obj/text.h"
#include "scene/reading/files.h"

namespace gnomon::tools::obj {

struct Statement {
    size_t line = 0; // from 1
    std::string_view keyword;
    std::string_view rest;
};

// Lines that end in a backslash are joined. A comment starts with a # that opens the line or stands alone: 3ds Max
// gives names such as "Material #25".
void for_each_statement(const reading::Bytes& file, const std::function<void(Statement)>& visit);

// With a decimal point or a comma.
std::optional<float> finite_number(std::string_view word);

} // namespace gnomon::tools::obj
