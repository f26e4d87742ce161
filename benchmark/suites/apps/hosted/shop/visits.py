"""Notes what each admin page listed or refused, for the tasks that change no record."""

import json

from shop.models import Visit


def record_visits(get_response):
    def middleware(request):
        response = get_response(request)
        if context := getattr(response, "context_data", None):
            listed = [str(row) for row in context["cl"].result_list] if "cl" in context else None
            form = context["adminform"].form if "adminform" in context else None
            refused = {"errors": list(form.errors), "sent": request.POST.dict()} if form and form.errors else None
            Visit.objects.create(listed=json.dumps(listed), refused=json.dumps(refused))
        return response

    return middleware
